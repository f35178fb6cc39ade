"""From detections or true positions to actions."""

"""From frames to detections: PuckNet, its training and its evaluation."""

import imageio_ffmpeg
from PIL import Image


def test_mp4_and_gif_hold_the_chosen_steps(cli, rendered, tmp_path):
    for name in ("clip.mp4", "clip.gif"):
        cli("tournament.replay", rendered / "match.pkl", "-o", name, "--start", 20, "--end", 30)
    assert imageio_ffmpeg.count_frames_and_secs(str(tmp_path / "clip.mp4"))[0] == 10
    assert Image.open(tmp_path / "clip.gif").n_frames == 10

"""Each kart's weight class, from the game's kart.xml files."""

LIGHT, MEDIUM, HEAVY = range(3)
WEIGHT_CLASSES = {
    **dict.fromkeys(("hexley", "kiki", "sara_the_racer", "wilber"), LIGHT),
    **dict.fromkeys(("adiumy", "emule", "gavroche", "gnu", "konqi", "nolok", "sara_the_wizard", "suzanne"), MEDIUM),
    **dict.fromkeys(("tux", "xue"), MEDIUM),
    **dict.fromkeys(("amanda", "beastie", "pidgin", "puffy"), HEAVY),
}

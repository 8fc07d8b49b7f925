"""The app's own themes. Textual's are on offer too."""

from dataclasses import replace

from textual.theme import BUILTIN_THEMES, Theme

DARK = Theme(
    name="cgef-dark",
    primary="#6fa8f5",
    secondary="#b99af5",
    accent="#f5a94f",
    success="#5fc9a0",
    warning="#e8c76a",
    error="#f27983",
    foreground="#d9dee8",
    background="#12151c",
    surface="#181c25",
    panel="#222836",
    variables={"border-blurred": "#394154", "footer-background": "#222836"},
)

LIGHT = Theme(
    name="cgef-light",
    primary="#1f62c4",
    secondary="#7443c4",
    accent="#c25a00",
    success="#0c7d59",
    warning="#946200",
    error="#c42b3c",
    foreground="#1c2230",
    background="#fcfbf8",
    surface="#f4f2ec",
    panel="#e7e4db",
    dark=False,
    variables={"border-blurred": "#c4c0b4", "footer-background": "#e7e4db"},
)

# Only the terminal's own palette, and nothing that assumes a dark or a light background.
TERMINAL = replace(
    BUILTIN_THEMES["ansi-dark"],
    name="terminal",
    secondary="ansi_magenta",
    accent="ansi_cyan",
    variables=BUILTIN_THEMES["ansi-dark"].variables
    | {
        "border-blurred": "ansi_bright_black",
        "footer-key-foreground": "ansi_cyan",
        "scrollbar-background": "ansi_default",
        "input-cursor-background": "ansi_default",
        "input-cursor-foreground": "ansi_default",
        "input-cursor-text-style": "reverse",
        "block-cursor-background": "ansi_default",
        "block-cursor-foreground": "ansi_default",
        "block-cursor-text-style": "reverse",
    },
)

THEMES = (DARK, LIGHT, TERMINAL)

"""Builds embed.js."""

from tools.setup import WEB, run


def build() -> None:
    run("npx", "vite", "build", "--logLevel=warn", "--config=vite.embed.config.ts", cwd=WEB)

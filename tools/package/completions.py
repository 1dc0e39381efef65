"""Shell completions, made from what the program's --help prints."""

import re
import shlex
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

# Where CLI11 starts the description of an entry.
DESCRIPTION_COLUMN = 30
NOTICE = "# Generated from graphlift --help."


@dataclass
class Flag:
    names: list[str]
    summary: str
    takes_value: bool
    choices: list[str]


@dataclass
class Command:
    name: str
    summary: str
    flags: list[Flag] = field(default_factory=list)
    subcommands: list["Command"] = field(default_factory=list)


def read_entries(text: str, heading: str) -> list[tuple[str, str]]:
    """Gives the two columns of each entry under the headings that match."""
    entries: list[tuple[str, str]] = []
    for section in re.findall(rf"^(?:{heading}):\n((?:  .*\n)+)", text, re.MULTILINE):
        for line in section.splitlines():
            left, right = line[:DESCRIPTION_COLUMN], line[DESCRIPTION_COLUMN:]
            if left.isspace():
                entries[-1] = (entries[-1][0], f"{entries[-1][1]} {right.strip()}".strip())
            elif left.endswith(" ") and not line.endswith(" "):
                entries.append((left.strip(), right))
            else:  # Too long to share its line with the description.
                entries.append((line.strip(), ""))
    return entries


def read_flag(usage: str, summary: str) -> Flag:
    names, _, value = re.sub(r",\s+-", ",-", usage).partition(" ")
    value = re.sub(r"(Excludes|Needs):.*", "", value)
    choices = re.search(r"\{(.*?)\}", value)
    return Flag(
        names=re.findall(r"-[\w-]+", names),
        summary=summary,
        takes_value=bool(value.strip()),
        choices=choices[1].split(",") if choices else [],
    )


def read_command(program: Path, name: str = "", summary: str = "") -> Command:
    text = subprocess.check_output([program, *name.split(), "--help"], text=True)
    flags = [read_flag(*entry) for entry in read_entries(text, r"\S.*") if entry[0][0] == "-"]
    if not flags:
        raise SystemExit(f"error: found no flags in the help of graphlift {name}")
    subcommands = [read_command(program, *entry) for entry in read_entries(text, "SUBCOMMANDS")]
    return Command(name, summary, flags, subcommands)


def for_bash(program: Command) -> str:
    def words(command: Command) -> str:
        return " ".join(name for flag in command.flags for name in flag.names)

    # With no words to offer, bash completes file names.
    after_flag = "".join(
        f"    {'|'.join(f'{command.name}:{name}' for name in flag.names)})"
        f" words={shlex.quote(' '.join(flag.choices))} ;;\n"
        for command in program.subcommands
        for flag in command.flags
        if flag.takes_value
    )
    elsewhere = "".join(
        f"    {command.name}:*) [[ $word != -* ]] || words='{words(command)}' ;;\n"
        for command in program.subcommands
    )
    names = " ".join(command.name for command in program.subcommands)
    return f"""{NOTICE}
_graphlift() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} words= command=
  ((COMP_CWORD == 1)) || command=${{COMP_WORDS[1]}}
  # Bash splits --flag=value into three words.
  [[ $before != = ]] || before=${{COMP_WORDS[COMP_CWORD - 2]}}
  [[ $word != = ]] || word=
  case $command:$before in
    :*) words='{names} {words(program)}' ;;
{after_flag}{elsewhere}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _graphlift graphlift
"""


def for_zsh(program: Command) -> str:
    def arguments(command: Command) -> str:
        specs = []
        for flag in command.flags:
            summary = re.sub(r"([][:\\])", r"\\\1", flag.summary)
            values = f"({' '.join(flag.choices)})" if flag.choices else "_files"
            for name in flag.names:
                joint = "=" if name.startswith("--") else "+"
                tail = f"{joint}[{summary}]:value:{values}" if flag.takes_value else f"[{summary}]"
                specs.append(f"*{name}{tail}")
        return shlex.join(specs)

    names = shlex.join(f"{command.name}:{command.summary}" for command in program.subcommands)
    cases = "".join(
        f"  {command.name}) _arguments {arguments(command)} '*:file:_files' ;;\n"
        for command in program.subcommands
    )
    return f"""#compdef graphlift
{NOTICE}
local -a subcommands=({names})
if ((CURRENT == 2)); then
  _arguments {arguments(program)} '1: :{{_describe subcommand subcommands}}'
  return
fi
shift words
((CURRENT--))
case $words[1] in
{cases}esac
"""


def for_fish(program: Command) -> str:
    def line(condition: str, *words: str) -> str:
        return shlex.join(["complete", "-c", "graphlift", "-n", condition, *words]) + "\n"

    def flag_line(condition: str, flag: Flag) -> str:
        words = [f"-l{name[2:]}" if name[1] == "-" else f"-s{name[1:]}" for name in flag.names]
        if flag.choices:
            words += ["-x", "-a", " ".join(flag.choices)]
        elif flag.takes_value:
            words += ["-r"]
        return line(condition, *words, "-d", flag.summary)

    lines = [flag_line("__fish_use_subcommand", flag) for flag in program.flags]
    for command in program.subcommands:
        lines.append(line("__fish_use_subcommand", "-f", "-a", command.name, "-d", command.summary))
        condition = f"__fish_seen_subcommand_from {command.name}"
        lines += [flag_line(condition, flag) for flag in command.flags]
    return f"{NOTICE}\n{''.join(lines)}"


# By the place under share/ where each shell looks.
WRITERS: dict[str, Callable[[Command], str]] = {
    "bash-completion/completions/graphlift": for_bash,
    "fish/vendor_completions.d/graphlift.fish": for_fish,
    "zsh/site-functions/_graphlift": for_zsh,
}

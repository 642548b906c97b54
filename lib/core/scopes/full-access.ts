import { baseName } from './paths.ts'

const RUNS_ANYTHING = new RegExp(
  `^(?:${`docker docker-compose podman nerdctl node deno bun tsx python pypy ruby perl php lua java awk sh bash zsh dash fish
    pwsh source eval exec env sudo doas su xargs find nohup timeout time watch npm npx pnpm yarn bunx uv uvx pip pipx poetry
    pytest tox make just cargo go mvn gradle dotnet bundle rake terraform tmux systemd-run`.replace(
    /\s+/g,
    '|',
  )})[\\d.]*$`,
)

/** Whether letting this program out lets out whatever it is told to run: Docker, an interpreter, a launcher, a script. */
export const givesFullAccess = (program: string): boolean =>
  /[/*]/.test(program) || RUNS_ANYTHING.test(baseName(program))

// A working day on a TypeScript web project: three Claude Code terminals, each with its own tasks.
// It is model-written, not recorded. Some of it is outside the starter grant on purpose.
import type { Tool } from '../e2e/fixtures/hooks.ts'

export interface Move {
  tool: Tool
  /** Seconds since the terminal's previous call. */
  after: number
  fails?: boolean
  /** A push, or a delete outside the build folders. */
  mustAsk?: boolean
}

export type TimedMove = Move & { terminal: number; second: number }

const shell = (command: string, after = 8): Move => ({ tool: ['Bash', { command }], after })
const red = (command: string): Move => ({ ...shell(command), fails: true })
const asks = (command: string): Move => ({ ...shell(command), mustAsk: true })
const todo = (): Move => ({ tool: ['TodoWrite', { todos: [] }], after: 4 })
const docs = (url: string): Move => ({ tool: ['WebFetch', { url, prompt: 'How is this used?' }], after: 6 })
const commit = (message: string): Move[] => [
  shell('git status --short && git diff --stat', 3),
  shell(`git add -A && git commit -m "$(cat <<'EOF'\n${message}\n\nIt no longer needs rm -rf or git push.\nEOF\n)"`),
]

/** Looking around, edits with red tests between them, a green run, and a commit. `extra` is what makes it its own. */
function task(root: string, name: string, size: number, extra: Move[] = [], last: Move[] = []): Move[] {
  const file = (index: number): string => `${root}/src/${name}/part-${index}.ts`
  const read = (index: number): Move => ({ tool: ['Read', { file_path: file(index) }], after: 0.3 })
  const edit = (index: number, after: number): Move => ({
    tool: ['Edit', { file_path: file(index), old_string: `const step = ${index}`, new_string: 'const step = next()' }],
    after,
  })
  const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index)
  const tests = size % 2 === 0 ? `npx vitest run src/${name} 2>&1 | tail -40` : `npm test -- src/${name}`
  return [
    shell(`git log --oneline -8 && ls src/${name}`, 2400 + 600 * size),
    { tool: ['Grep', { pattern: name, glob: '*.ts' }], after: 3 },
    { tool: ['Glob', { pattern: `src/${name}/**/*.ts` }], after: 0.3 },
    ...upTo(4 + 3 * size).map(read),
    shell(`grep -rn "${name}" src --include=*.tsx | head -20`, 3),
    todo(),
    ...extra,
    { tool: ['Write', { file_path: `${root}/src/${name}/${name}.test.ts`, content: 'test.todo("it")\n' }], after: 20 },
    red(tests),
    ...upTo(size).flatMap((round) => [read(round), edit(round, 12), edit(round + 1, 2), red(tests)]),
    ...upTo(2 * size).map((index) => edit(index, 1.5)),
    shell(tests),
    { ...shell('npx tsc --noEmit && npm run lint'), fails: size > 2 },
    ...(size > 2 ? [edit(0, 9), shell('npx tsc --noEmit && npm run lint')] : []),
    todo(),
    ...commit(`Improve ${name}`),
    ...last,
  ]
}

function features(root: string): Move[][] {
  const start = [
    shell('git checkout -b billing'),
    shell('npm install stripe'),
    docs('https://docs.example.com/invoices'),
  ]
  const rebuild = shell('rm -rf dist .next && npm run build', 15)
  const review = [asks('git push -u origin billing'), shell('gh pr create --fill')]
  return [
    task(root, 'invoices', 4, start),
    task(root, 'taxes', 3, [docs('https://docs.example.com/taxes')], [rebuild]),
    task(root, 'coupons', 2, [], review),
    task(root, 'receipts', 5, [shell('mkdir -p src/receipts/templates'), shell('npm install -D pdf-lib')]),
    task(root, 'refunds', 3, [asks('rm src/refunds/legacy.ts')]),
    task(root, 'reminders', 2, [shell('gh pr view --comments')], [rebuild, asks('git push')]),
  ]
}

function fixes(root: string): Move[][] {
  const repro: Move = { tool: ['Write', { file_path: '/tmp/repro.mjs', content: 'console.log(1)\n' }], after: 15 }
  const flaky = [
    red('npx playwright test e2e/cart'),
    red('npx playwright test e2e/cart'),
    shell('npx playwright test e2e/cart'),
  ]
  return [
    task(root, 'login', 2, [repro, shell('node /tmp/repro.mjs')]),
    task(
      root,
      'search',
      3,
      [shell('curl -s localhost:3000/api/search?q=a | jq .total')],
      [asks('git push origin HEAD')],
    ),
    task(root, 'cart', 2, [shell('git blame -L 10,40 src/cart/part-0.ts')], flaky),
    task(root, 'dates', 4, [shell(`node -e "console.log(new Date(0).toISOString())"`)]),
    task(root, 'uploads', 2, [shell('npm test > /tmp/uploads.log 2>&1; tail -5 /tmp/uploads.log')]),
    task(root, 'emails', 3, [shell('git fetch && git rebase origin/main')], [asks('npm test && git push origin HEAD')]),
  ]
}

function upkeep(root: string): Move[][] {
  const search: Move = { tool: ['WebSearch', { query: 'router 7 migration guide' }], after: 5 }
  return [
    task(root, 'config', 3, [shell('rm -rf node_modules && npm ci', 20)]),
    task(root, 'router', 5, [shell('npm outdated'), shell('npm install react-router@7'), search]),
    task(root, 'logging', 2, [shell("sed -i 's/console.log/log.info/' src/logging/*.ts")]),
    task(root, 'icons', 3, [asks('rm -r src/icons/unused')], [shell('npx prettier --write src')]),
    task(root, 'types', 2, [shell('rm -rf coverage && npx vitest run --coverage')]),
    task(root, 'scripts', 1, [asks('git rm scripts/old-deploy.sh')], [asks('git push origin HEAD')]),
  ]
}

/** Every call of the day, in the order of the clock. */
export function writeDay(root: string): TimedMove[] {
  return [features, fixes, upkeep]
    .flatMap((tasks, terminal) => {
      let second = 0
      return tasks(root)
        .flat()
        .map((move) => {
          second += move.after
          return { ...move, terminal, second }
        })
    })
    .sort((a, b) => a.second - b.second)
}

import type { ReactElement } from 'react'
import { formatDateTime } from '@/components/ui'
import { LEVELS, type Level, levelRank } from '@/lib/contract/common'
import type { AgentHistory } from '@/lib/contract/insights'
import { LEVEL_CAUSES, LEVEL_LABELS } from '@/lib/core/wording/level-words'
import { GUTTER } from './bar-chart'
import { percent } from './scale'

type LevelChartProps = {
  history: AgentHistory
  /** The level now, and since when the agent has had any. */
  level: Level
  since: string
}

const y = (level: Level): string => percent(1 - levelRank(level) / (LEVELS.length - 1))

/** The level as a stepped line, with a dot at each change. The list of changes is its text alternative. */
export function LevelChart({ history, level, since }: LevelChartProps): ReactElement {
  const { changes, earlier_changes } = history
  const [from, to] = [Date.parse(history.from), Date.parse(history.to)]
  const x = (time: string): string => percent(Math.max(0, (Date.parse(time) - from) / (to - from)))
  // Where changes were left out, the level before the first one shown is not known.
  const start = { id: 'start', at: (earlier_changes > 0 && changes[0]?.at) || since, to: changes[0]?.from ?? level }
  const steps = [start, ...changes]
  return (
    <figure>
      <figcaption className="mb-5 font-medium">Level</figcaption>
      <div className={GUTTER}>
        <svg
          role="img"
          aria-label="Level over time. The list below has each change."
          className="h-24 w-full overflow-visible"
        >
          {LEVELS.map((each) => (
            <g key={each}>
              <line x2="100%" y1={y(each)} y2={y(each)} className="stroke-line" />
              <text x={-8} y={y(each)} dy="0.35em" textAnchor="end" className="fill-muted text-xs">
                {LEVEL_LABELS[each]}
              </text>
            </g>
          ))}
          {steps.map((step, index) => {
            const next = steps[index + 1] ?? { at: history.to, to: step.to }
            return (
              <g key={step.id} strokeLinecap="round" className="stroke-2 stroke-accent-ink">
                <line x1={x(step.at)} x2={x(next.at)} y1={y(step.to)} y2={y(step.to)} />
                <line x1={x(next.at)} x2={x(next.at)} y1={y(step.to)} y2={y(next.to)} />
              </g>
            )
          })}
          {changes.map((change) => (
            <circle
              key={change.id}
              cx={x(change.at)}
              cy={y(change.to)}
              r={5}
              className={`stroke-2 stroke-surface ${levelRank(change.to) < levelRank(change.from) ? 'fill-warning' : 'fill-accent-ink'}`}
            >
              <title>{`${LEVEL_CAUSES[change.cause]}, ${formatDateTime(change.at)}`}</title>
            </circle>
          ))}
        </svg>
      </div>
    </figure>
  )
}

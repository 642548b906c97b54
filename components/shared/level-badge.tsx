import { Pin } from 'lucide-react'
import type { ReactElement } from 'react'
import { Badge } from '@/components/ui'
import { LEVELS, type Level, levelRank } from '@/lib/contract/common'
import { LEVEL_LABELS } from '@/lib/core/wording/level-words'

const BAR_HEIGHTS = ['h-1', 'h-1.5', 'h-2', 'h-2.5']

/** The level by name, after bars that fill as the agent may do more unasked. */
export function LevelBadge({ level, pinned }: { level: Level; pinned?: boolean }): ReactElement {
  return (
    <Badge tone={level === 'manual' ? 'warning' : 'neutral'}>
      <span aria-hidden className="flex items-end gap-px">
        {LEVELS.map((each, rank) => (
          <span
            key={each}
            className={`w-0.5 bg-current ${BAR_HEIGHTS[rank]} ${rank > levelRank(level) ? 'opacity-30' : ''}`}
          />
        ))}
      </span>
      {LEVEL_LABELS[level]}
      {pinned && <Pin role="img" aria-hidden={false} aria-label="pinned" className="size-3" />}
    </Badge>
  )
}

import { X } from 'lucide-react'
import type { ReactElement } from 'react'
import { Button } from '@/components/ui'
import type { Row } from '@/lib/forms/types'

export const withNewRow = (rows: Row[]): Row[] => [
  ...rows,
  { id: rows.reduce((id, row) => Math.max(id, row.id + 1), 0) },
]

export function RemoveRowButton({ label, onClick }: { label: string; onClick: () => void }): ReactElement {
  return (
    <Button variant="ghost" size="sm" onClick={onClick}>
      <X aria-hidden className="-mx-1 size-4" />
      <span className="sr-only">Remove {label}</span>
    </Button>
  )
}

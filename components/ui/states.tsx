import { CloudAlert, type LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { Button } from './button'
import { Card } from './page'

type EmptyProps = { icon?: LucideIcon; title: string; action?: ReactNode; children?: ReactNode }

export function EmptyState({ icon: Icon, title, action, children }: EmptyProps): ReactElement {
  return (
    <div className="mx-auto flex w-full max-w-md flex-col items-center px-4 py-12 text-center">
      {Icon && (
        <span className="mb-4 grid size-10 place-items-center rounded-xl border bg-raised text-muted shadow-card">
          <Icon aria-hidden className="size-5" />
        </span>
      )}
      <p className="wrap-anywhere font-semibold">{title}</p>
      {children && <div className="wrap-anywhere mt-1 text-muted">{children}</div>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  )
}

type ErrorProps = { title?: string; error: Error; onRetry?: () => void }

export function ErrorState({ title = 'This could not be loaded', error, onRetry }: ErrorProps): ReactElement {
  return (
    <div role="alert">
      <EmptyState
        icon={CloudAlert}
        title={title}
        action={onRetry && <Button onClick={() => onRetry()}>Try again</Button>}
      >
        {error.message}
      </EmptyState>
    </div>
  )
}

/** Invisible for its first 300 ms, so that a quick load never flashes. */
export function Skeleton(): ReactElement {
  return (
    <div role="status" aria-busy aria-label="Loading" className="animate-after-delay space-y-3 p-4">
      {['w-2/5', 'w-4/5', 'w-3/5'].map((width) => (
        <div key={width} className={`h-4 rounded bg-hover ${width}`} />
      ))}
    </div>
  )
}

type Query<Data> = { data: Data | undefined; error: Error | null; refetch: () => unknown }
type QueryStateProps<Data> = { query: Query<Data>; children: (data: Data) => ReactNode }

/** Draws a query's data, its failure or a skeleton, so that a failed load never looks like an empty list. */
export function QueryState<Data>({ query, children }: QueryStateProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data)
  return query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : <Skeleton />
}

type PagedQuery = { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage: () => unknown }

export function LoadMore({ query }: { query: PagedQuery }): ReactElement | null {
  if (!query.hasNextPage) return null
  return (
    <Button className="self-center" busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
      Show more
    </Button>
  )
}

export type PagedListProps<Row> = { query: Query<Row[]> & PagedQuery; empty?: ReactNode }

/** A paged list with its loading and failed states, and Show more. `empty` is drawn in place of no rows. */
export function PagedList<Row>({ query, empty, children }: PagedListProps<Row> & QueryStateProps<Row[]>): ReactElement {
  return (
    <>
      <QueryState query={query}>{(rows) => (rows.length === 0 && empty) || children(rows)}</QueryState>
      <LoadMore query={query} />
    </>
  )
}

type ListCardProps<Data> = {
  label: string
  query: Query<Data>
  empty: ReactNode
  children: (data: Data) => ReactNode[]
}

/** A card of the `<li>` rows that `children` makes from a query's data. */
export function ListCard<Data>({ label, query, empty, children }: ListCardProps<Data>): ReactElement {
  function draw(data: Data): ReactNode {
    const rows = children(data)
    if (rows.length === 0) return empty
    return (
      <ul aria-label={label} className="divide-y">
        {rows}
      </ul>
    )
  }
  return (
    <Card flush>
      <QueryState query={query}>{draw}</QueryState>
    </Card>
  )
}

import type { ReactElement } from 'react'
import { Badge, CodeBlock, type Tone } from '@/components/ui'
import type { ApiContent, ApiOperation } from '@/lib/contract/openapi'
import { API_BASE } from '@/lib/contract/operation'
import { Disclosure } from './disclosure'
import { FieldList } from './field-list'
import { type Row, rowsOf, type Schemas } from './schema-rows'

export interface Entry extends ApiOperation {
  method: string
  path: string
}

type Props = { entry: Entry; schemas: Schemas }

const METHOD_TONES: Record<string, Tone> = { GET: 'neutral', POST: 'accent', DELETE: 'danger' }

function curl({ method, path, requestBody, 'x-callers': callers }: Entry): string {
  const secret = callers.includes('agent') ? 'BECKON_KEY' : 'BECKON_TOKEN'
  return [
    `curl${method === 'GET' ? '' : ` -X ${method}`} "${location.origin}${API_BASE}${path}"`,
    !callers.includes('nobody') && `-H "Authorization: Bearer $${secret}"`,
    requestBody && '--json @body.json',
  ]
    .filter(Boolean)
    .join(' \\\n  ')
}

function Details({ entry, schemas }: Props): ReactElement {
  const callers = entry['x-callers']
  const rows = (content: ApiContent = {}): Row[] => rowsOf(Object.values(content)[0]?.schema, schemas)
  const [status, reply] = Object.entries(entry.responses)[0] ?? []
  const parameters = entry.parameters.map((each) => ({
    ...each,
    name: each.in === 'query' ? each.name : `${each.name} (${each.in})`,
    description: each.description,
  }))
  const parts = [
    { title: 'Parameters', rows: parameters, markRequired: true },
    { title: 'Body', rows: rows(entry.requestBody?.content), markRequired: true },
    { title: `Reply: ${status}, ${Object.keys(reply?.content ?? {}).join(' or ')}`, rows: rows(reply?.content) },
  ]
  return (
    <div className="space-y-4 px-4 pt-1 pb-4 md:pl-10">
      <p className="text-muted">Who may call it: {callers.includes('nobody') ? 'anyone' : callers.join(', ')}.</p>
      <CodeBlock code={curl(entry)} label="Copy the command" />
      {parts
        .filter((part) => part.rows.length > 0)
        .map(({ title, rows, markRequired = false }) => (
          <div key={title}>
            <h3 className="border-b pb-1 font-semibold">{title}</h3>
            <FieldList rows={rows} schemas={schemas} markRequired={markRequired} />
          </div>
        ))}
    </div>
  )
}

export function OperationEntry({ entry, schemas }: Props): ReactElement {
  const summary = (
    <>
      <Badge tone={METHOD_TONES[entry.method] ?? 'warning'} className="w-14 justify-center font-mono">
        {entry.method}
      </Badge>
      <span className="flex min-w-0 flex-wrap gap-x-3">
        <code className="wrap-anywhere font-medium font-mono text-code">{entry.path}</code>
        <span className="text-muted">{entry.summary.replaceAll('`', '')}</span>
      </span>
    </>
  )
  return (
    <Disclosure summary={summary} className="px-4 py-3 hover:bg-subtle">
      {() => <Details entry={entry} schemas={schemas} />}
    </Disclosure>
  )
}

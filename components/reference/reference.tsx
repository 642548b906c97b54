'use client'

import { SearchX } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { useOperation } from '@/components/queries/api'
import {
  Badge,
  Button,
  buttonClass,
  Card,
  EmptyState,
  Field,
  Input,
  Page,
  PageHeader,
  QueryState,
  Section,
} from '@/components/ui'
import { ERRORS } from '@/lib/contract/errors'
import { getOpenApi, type OpenApiDocument } from '@/lib/contract/openapi'
import { API_BASE } from '@/lib/contract/operation'
import { capitalize } from '@/lib/core/wording/grammar'
import { FieldList } from './field-list'
import { type Entry, OperationEntry } from './operation-entry'
import { rowsOf, type Schemas } from './schema-rows'

/** What an agent's author needs comes first; the rest follows by name. */
const FIRST = ['requests', 'gate', 'outcomes', 'context', 'sessions', 'grants', 'receipts']
const rank = (tag: string): number => (FIRST.includes(tag) ? FIRST.indexOf(tag) : FIRST.length)
const heading = (tag: string): string => (tag === 'openapi' ? 'OpenAPI' : capitalize(tag.replaceAll('-', ' ')))

function findEntries({ paths }: OpenApiDocument, search: string): Entry[] {
  const words = search.toLowerCase().split(/\s+/)
  return Object.entries(paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
    )
    .filter(({ method, path, summary }) =>
      words.every((word) => `${method} ${path} ${summary}`.toLowerCase().includes(word)),
    )
}

function Errors({ schemas }: { schemas: Schemas }): ReactElement {
  return (
    <Section title="Errors" description="Any operation can answer with one of these, as application/problem+json.">
      <Card className="space-y-3">
        <ul className="flex flex-wrap gap-2">
          {Object.entries(ERRORS).map(([code, { status }]) => (
            <li key={code}>
              <Badge className="font-mono">{`${status} ${code}`}</Badge>
            </li>
          ))}
        </ul>
        <FieldList
          rows={rowsOf(schemas.Problem, schemas).filter(({ name }) => name !== 'code')}
          schemas={schemas}
          markRequired={false}
        />
      </Card>
    </Section>
  )
}

function Operations({ document }: { document: OpenApiDocument }): ReactElement {
  const [search, setSearch] = useState('')
  const entries = findEntries(document, search)
  const tags = [...new Set(entries.map((entry) => entry.tags[0]))].sort(
    (a, b) => rank(a) - rank(b) || a.localeCompare(b),
  )
  const { schemas } = document.components
  return (
    <>
      <Field label="Find an operation" hideLabel>
        <Input
          type="search"
          placeholder="Find an operation"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      </Field>
      {tags.map((tag) => (
        <Section key={tag} title={heading(tag)}>
          <Card flush className="divide-y overflow-hidden">
            {entries
              .filter((entry) => entry.tags[0] === tag)
              .map((entry) => (
                <OperationEntry key={entry.operationId} entry={entry} schemas={schemas} />
              ))}
          </Card>
        </Section>
      ))}
      {tags.length === 0 && (
        <EmptyState
          icon={SearchX}
          title={`No operation matches “${search}”`}
          action={<Button onClick={() => setSearch('')}>Clear the search</Button>}
        />
      )}
      {search === '' && <Errors schemas={schemas} />}
    </>
  )
}

/** Drawn from the OpenAPI document that this very server generates, with nothing loaded from elsewhere. */
export function Reference(): ReactElement {
  const query = useOperation(getOpenApi, {}, { live: false })
  return (
    <Page narrow>
      <PageHeader
        title="API reference"
        back={{ href: '/inbox', label: 'Inbox' }}
        description={query.data && `${query.data.info.description} Paths are below ${API_BASE}.`}
        actions={
          <a href={API_BASE + getOpenApi.path} className={buttonClass()}>
            OpenAPI document
          </a>
        }
      />
      <QueryState query={query}>{(document) => <Operations document={document} />}</QueryState>
    </Page>
  )
}

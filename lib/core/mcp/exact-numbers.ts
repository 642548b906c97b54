// The SDK's HTTP transports read and write with plain JSON, which rounds. A number crosses them as marked text instead.
import { ExactNumber, mayHoldExact, toNumber } from '../../contract/json.ts'
import { mapJson } from '../proof/map-json.ts'

const MARK = `${crypto.randomUUID()}:`
const MARKED = new RegExp(`"${MARK}([^"]+)"`, 'g')
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/g

export const markNumbers = <T>(value: T): T =>
  mapJson(value, (item) => (item instanceof ExactNumber ? MARK + item.text : item)) as T

export const unmarkNumbers = <T>(value: T): T =>
  mapJson(value, (item) =>
    typeof item === 'string' && item.startsWith(MARK) ? new ExactNumber(item.slice(MARK.length)) : item,
  ) as T

/** Works on any whole lines of JSON, since no string runs over a line's end. */
export function markText(json: string): string {
  if (!mayHoldExact(json)) return json
  return json.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') || typeof toNumber(token) === 'number' ? token : `"${MARK}${token}"`,
  )
}

export const unmarkText = (json: string): string => json.replace(MARKED, '$1')

function byLines(change: (lines: string) => string): TransformStream<string, string> {
  let rest = ''
  return new TransformStream({
    transform(chunk, output) {
      const end = Math.max(chunk.lastIndexOf('\n'), chunk.lastIndexOf('\r')) + 1
      if (end > 0) output.enqueue(change(rest + chunk.slice(0, end)))
      rest = (end > 0 ? '' : rest) + chunk.slice(end)
    },
    flush: (output) => output.enqueue(change(rest)),
  })
}

/** The response with its JSON changed, whether that is the whole body or the data of a stream's events. */
export async function changeJson(response: Response, change: (json: string) => string): Promise<Response> {
  if (!response.body) return response
  const headers = new Headers(response.headers)
  headers.delete('content-length')
  const init = { status: response.status, statusText: response.statusText, headers }
  if (!/^text\/event-stream/i.test(headers.get('content-type') ?? ''))
    return new Response(change(await response.text()), init)
  const events = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(byLines((lines) => lines.replace(/(?<![^\r\n])data:[^\r\n]*/g, change)))
  return new Response(events.pipeThrough(new TextEncoderStream()), init)
}

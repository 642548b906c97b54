import { LIMITS } from '../../contract/common.ts'
import { BeckonError } from '../../contract/errors.ts'
import { parseJson } from '../../contract/json.ts'
import { requireStorable } from '../../core/storable.ts'

const tooLarge = (): BeckonError =>
  new BeckonError('too_large', 'The body is over 1 MiB. Send less, such as a summary or a link.')

async function readBytes(request: Request): Promise<Uint8Array> {
  const declared = request.headers.get('content-length')
  if (declared !== null) {
    if (Number(declared) > LIMITS.bodyBytes) throw tooLarge()
    return new Uint8Array(await request.arrayBuffer())
  }
  const chunks: Uint8Array[] = []
  let size = 0
  const reader = request.body?.getReader()
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    size += part.value.length
    if (size > LIMITS.bodyBytes) throw tooLarge()
    chunks.push(part.value)
  }
  return Buffer.concat(chunks)
}

/** The body as JSON, within the size limit. An empty body reads as `{}`. */
export async function parseBody(request: Request): Promise<unknown> {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(await readBytes(request))
    return text.trim() === '' ? {} : parseJson(text)
  } catch (error) {
    if (error instanceof BeckonError) throw error
    throw new BeckonError('unreadable', `The body is not JSON in UTF-8: ${(error as Error).message}.`)
  }
}

/** The body as JSON that can be stored and signed. */
export const readJson = async (request: Request): Promise<unknown> => requireStorable(await parseBody(request))

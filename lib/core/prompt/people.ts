import type { Profile, Topics } from '../../contract/people.ts'
import { shorten } from '../wording/clip.ts'
import { quote } from './quote.ts'

export type DescribedPerson = Profile & { name: string; email: string }

const NAME_LENGTH = 80
const DESCRIPTION_LENGTH = 160
/** For each of the three parts, so that one long profile cannot crowd out the team. */
const PART_LENGTH = 500

function describeTopic({ topic, description }: Topics[number]): string {
  return description.trim() ? `${quote(topic)} (${quote(shorten(description, DESCRIPTION_LENGTH))})` : quote(topic)
}

function part(label: string, entries: string[]): string[] {
  if (entries.length === 0) return []
  let room = PART_LENGTH
  const shown = entries.filter((entry) => {
    if (entry.length > room) return false
    room -= entry.length + 2
    return true
  })
  const more = entries.length - shown.length
  return [`  ${label}: ${[...shown, ...(more > 0 ? [`${more} more left out`] : [])].join(', ')}`]
}

/** What agents are told about one person. */
export function describePerson({ name, email, capabilities, information, authority }: DescribedPerson): string {
  return [
    `- ${quote(shorten(name, NAME_LENGTH))}, to: ${quote(email)}`,
    ...part('Judges', capabilities.map(describeTopic)),
    ...part('Knows', information.map(describeTopic)),
    ...part('Can be asked to approve', authority.map(quote)),
  ].join('\n')
}

// In order: an iPhone also calls itself a Mac, Android says Linux, and Edge says Chrome, which says Safari.
const SYSTEMS = ['iPhone', 'iPad', 'Android', 'Windows', 'Mac', 'Linux']
const BROWSERS = { Edg: 'Edge', Firefox: 'Firefox', Chrome: 'Chrome', Safari: 'Safari' }

export function nameThisBrowser(): string {
  const said = (word: string): boolean => navigator.userAgent.includes(word)
  const browser = Object.entries(BROWSERS).find(([word]) => said(word))?.[1] ?? 'Browser'
  return [browser, SYSTEMS.find(said)].filter(Boolean).join(' on ')
}

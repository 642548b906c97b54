const SESSIONS_PAGE = /^\/sessions(?:\/\w+)?$/

/** A card that, once it is dealt with, leads back to `from` and not on through the inbox. */
export const cardHref = (requestId: string, from: string): string =>
  `/requests/${requestId}?${new URLSearchParams({ from })}`

/** The page of sessions from which the open card was reached, if it was. */
export const returnPath = (): string | undefined =>
  SESSIONS_PAGE.exec(new URLSearchParams(location.search).get('from') ?? '')?.[0]

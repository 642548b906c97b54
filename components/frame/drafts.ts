/** Unsent answers may be private, so they leave this browser when their author signs out. */
export function clearDrafts(): void {
  for (const key of Object.keys(localStorage)) if (key.startsWith('beckon.draft.')) localStorage.removeItem(key)
}

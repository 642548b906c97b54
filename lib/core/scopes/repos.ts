/** A repository as `forge.write` names it, from its address or from `OWNER/NAME`. Only the public forges go unnamed. */
export function repoOf(address: string): string | null {
  const path = address
    .toLowerCase()
    .replace(/^[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?/, '$1')
    .replace(/^(?:[^/@]+@)?([^/:]+):/, '$1/')
    .replace(/^(?:www\.|ssh\.)?(?:github|gitlab)\.com\//, '')
    .replace(/(?:\.git)?\/?$|\/(?:-|pull|issues|discussions)\/(?:\d|merge_requests|issues).*/, '')
  return /^\w[\w.-]*(?:\/[\w.-]+)+$/.test(path) ? path : null
}

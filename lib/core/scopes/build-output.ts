const words = (text: string): Set<string> => new Set(text.split(/\s+/))

const ONLY_EVER_BUILT = words(`node_modules bower_components __pycache__ .venv .tox .nox .eggs .mypy_cache .pytest_cache
  .ruff_cache .next .nuxt .svelte-kit .angular .astro .docusaurus .turbo .parcel-cache .vite .nyc_output .gradle .build
  .dart_tool .stack-work dist-newstyle .zig-cache zig-cache DerivedData CMakeFiles`)
const OFTEN_BUILT =
  words(`dist build _build out .output target bin obj coverage htmlcov .cache venv vendor deps Pods _site
  zig-out storybook-static playwright-report test-results .expo`)

/** Whether a folder of this name holds what a build or an install makes again. `ignored`: by git. */
export const isBuildFolder = (name: string, ignored: boolean): boolean =>
  ONLY_EVER_BUILT.has(name) ||
  (ignored && (OFTEN_BUILT.has(name) || /\.egg-info$|^(?:cmake-build|build|dist)-/.test(name)))

/** The same of a file that git ignores. */
export const isBuildFile = (name: string): boolean =>
  /\.(?:py[co]|o|class|tsbuildinfo)$|^\.(?:DS_Store|coverage|eslintcache)$|^coverage\.out$/.test(name)

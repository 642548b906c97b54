/** V8 would spend seconds of every process on optimising Postgres's WebAssembly. With this, only its hottest parts. */
export const QUICK_START_FLAGS = ['--wasm-tiering-budget=200000000']

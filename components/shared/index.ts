export { LevelBadge } from './level-badge'
export { RiskBadge } from './risk-badge'
export { ScopeChip, ScopeList } from './scope-list'
export { ScopesInput } from './scopes-input'

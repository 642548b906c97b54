export { clearDraft } from './draft-store'
export { SchemaForm } from './schema-form'

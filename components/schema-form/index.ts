export { clearDraft } from './draft-store'
export { SchemaForm, type SchemaFormProps } from './schema-form'

import type { Call } from '../call.ts'
import { isLiteral, UNKNOWN } from '../marks.ts'
import { parseOptions } from '../options.ts'
import { byWord, type Program, type ProgramTable, subcommands, unknownEffects, writesDatabase } from '../program.ts'

export const DATABASE_CLIENT = /^(?:psql|mariadb|sqlite3|mongosh|redis-cli|dropdb|createdb|pg_restore|mysql)$/

const READING_STATEMENT =
  /^[\s(]*(?:$|(?:select|show|explain|describe|desc|with|values|table|use|begin|commit|rollback)\b)/i
const READING_META =
  /^[ \t]*(?:\\(?:d\w*\+?|l\+?|x|z|c|q|conninfo|timing|pset)|\.(?:tables|schema|headers?|mode|indexes|databases|dump|quit))(?:[ \t][\w.*" \t-]*)?$/gm
const READING_PRAGMA =
  /^\s*pragma\s+(?:table_\w*info|table_list|index_\w+|foreign_key_(?:list|check)|(?:integrity|quick)_check|(?:journal_mode|user_version|foreign_keys|page_count|database_list)\s*$)/i
const CHANGING_WORD =
  /\b(?:insert|update|delete|merge|drop|alter|create|truncate|grant|into|nextval|setval|set_config|writefile|load_extension|dblink\w*|lo_\w+|pg_(?:terminate|cancel|reload|drop|create)_\w+)\b/i

const CHANGING_STATEMENT =
  /(?:^|[;)])\s{0,200}(?:insert\s+(?:or \w+ )?into|delete\s+from|update\s+\S{1,200}\s+(?:\w+\s+)?set|merge\s+into|truncate\s+(?:table\s|[\w."]+\s*(?:;|$|cascade))|grant\s.{1,200}\son|(?:drop|alter|create)\s+(?:or replace |unique )?(?:table|database|schema|index|view|role|user|policy|function|trigger|extension|keyspace))\b/i

/** Whether a text that could be anything is plainly SQL that changes a database. */
export const isChangingSql = (text: string): boolean => CHANGING_STATEMENT.test(text.replace(/--[^\n]*/g, ''))

/** Only statements that plainly read count as reads. A function that writes cannot be seen from here. */
function onlyReads(sql: string): boolean {
  // Dialects disagree on where such strings and comments end.
  if (!isLiteral(sql) || /\\['"]|\$\w*\$|\/\*|#|`/.test(sql)) return false
  const bare = sql.replace(/'[^']*'|"[^"]*"|-- [^\n]*/g, ' ').replace(READING_META, ';')
  if (/\\|^[ \t]*\./m.test(bare) || CHANGING_WORD.test(bare)) return false
  return bare.split(';').every((statement) => READING_STATEMENT.test(statement) || READING_PRAGMA.test(statement))
}

/** With no statement in sight, a client runs whatever comes on its input. */
function runStatements(call: Call, given: readonly string[], reads: (text: string) => boolean): void {
  const statements = given.length > 0 ? given : [call.input.text ?? UNKNOWN]
  if (statements.some((text) => /\\!|\\[ogw]\s*\||^[ \t]*(?:\.shell|\.system|system)\s|\bprogram\s+'/im.test(text))) {
    call.opaque('the database client is told to run a command')
  }
  if (statements.every(reads)) call.consult()
  else writesDatabase(call)
}

export function sqlClient(valued: string, inline: string, writes: string): Program {
  return (call: Call) => {
    const options = parseOptions(call.args, `${valued} ${inline} ${writes} -f --file`)
    const files = options.values('-f --file')
    call.read(files)
    call.output(options.values(writes))
    const lists = options.has('-l --list -V') ? [''] : []
    runStatements(call, [...options.values(inline), ...files.map(() => UNKNOWN), ...lists], onlyReads)
  }
}

function sqlite(call: Call): void {
  const options = parseOptions(call.args, '-cmd -init -separator -newline -nullvalue')
  const [file = '', ...statements] = options.operands
  call.read([file.replace(/^file:([^?]*).*/s, '$1')])
  const input = statements.length > 0 ? statements : [call.input.text ?? UNKNOWN]
  // A database in memory or in the temporary folder is scratch, unless another is attached to it.
  const isScratch = file === ':memory:' || /^\/tmp(?:\/[\w-][\w.-]*)+$/.test(file)
  const isHarmless = (sql: string): boolean =>
    onlyReads(sql) || (isScratch && isLiteral(sql) && !/attach|^\s*\.|writefile|into\s+'/im.test(sql))
  runStatements(call, [...input, ...options.values('-cmd'), ...options.values('-init').map(() => UNKNOWN)], isHarmless)
}

const READING_REDIS =
  /^(?:get|mget|keys|scan|exists|type|p?ttl|strlen|info|ping|dbsize|h(?:get|getall|mget|keys|vals|len|scan)|l(?:range|len|index)|s(?:members|card|ismember|scan)|z(?:range|card|score|scan)|x(?:range|len))$/i

function redis(call: Call): void {
  const options = parseOptions(call.args, '-h -p -a -n -u -s --user --pass --pattern')
  const command = options.has('--scan') ? ['scan'] : options.operands.slice(0, 1)
  runStatements(call, options.has('--eval --pipe') ? [UNKNOWN] : command, (word) => READING_REDIS.test(word))
}

const READING_MONGO =
  /^(?:find|findOne|count|countDocuments|distinct|limit|skip|sort|toArray|pretty|stats|version|getCollection|getCollectionNames|getIndexes|print|printjson|ObjectId|ISODate)$/

function mongo(call: Call): void {
  const options = parseOptions(call.args, '--eval -f --file')
  const hasFile = options.has('-f --file') || options.operands.some((operand) => operand.endsWith('.js'))
  const reads = (code: string): boolean =>
    isLiteral(code) &&
    code
      .split('(')
      .slice(0, -1)
      .every((before) => READING_MONGO.test(before.split(/\W/).at(-1) ?? ''))
  runStatements(call, hasFile ? [UNKNOWN] : options.values('--eval'), reads)
}

/** A migration changes nothing when it only prints its plan, and a sandboxed suite's own database is scratch. */
export function migrates(call: Call): void {
  const onlyPrints = call.args.some((arg) => /^--(?:pretend|plan|check|sql)$/.test(arg))
  const isOfTests =
    call.facts.contained &&
    ['RAILS_ENV', 'MIX_ENV'].some((name) => call.variable(name) === 'test') &&
    call.variable('DATABASE_URL') === undefined
  ;(onlyPrints || isOfTests ? unknownEffects : writesDatabase)(call)
}

function migratesOn(commands: string, program = writesDatabase): Program {
  return subcommands('-c -n --config --schema', { [commands]: program })
}

/** Tasks named like `db:migrate`. */
export const CHANGING_TASK =
  /^(?:db:(?:migrate|rollback|seed|drop|create|reset|setup|prepare|wipe|push|purge|truncate_all|schema:load)|doctrine:(?:migrations:(?:migrate|execute)|(?:database|schema):(?:drop|create|update)|fixtures:load)|migrate\b|seed:run|migration:(?:run|revert)|schema:(?:sync|drop))(?!:(?:status|make|list))/

/** Code for a framework's console that plainly changes what is stored. */
const CHANGES_RECORDS =
  /(?:\.|::|->)(?:(?:delete|destroy|update)_all|(?:destroy|update|create|save)!|(?:delete|truncate|forceDelete|save)\(\))/

export const DATABASES: ProgramTable = {
  psql: sqlClient(
    '-d -h -p -U -v -F -P -R --dbname --host --port --username --set',
    '-c --command',
    '-o -L --output --log-file',
  ),
  'mysql|mariadb': sqlClient(
    '-h -P -u -D -S -p? --host --port --user --database',
    '-e --execute --init-command',
    '--tee',
  ),
  'sqlite3|duckdb': sqlite,
  'redis-cli|valkey-cli': redis,
  'mongosh|mongo': mongo,
  'dropdb|createdb|dropuser|createuser|pg_restore|mongorestore|mongoimport|mysqlimport': writesDatabase,
  'pg_dump|pg_dumpall|mysqldump': (call) => {
    call.exec()
    call.output(
      parseOptions(call.args, '-f -r -F -d -h -U -t --file --result-file').values('-f -r --file --result-file'),
    )
  },
  mysqladmin: migratesOn('create|drop|password'),
  prisma: migratesOn('migrate deploy|migrate dev|migrate reset|migrate resolve|db push|db execute|db seed'),
  'drizzle-kit': migratesOn('push|migrate'),
  alembic: migratesOn('upgrade|downgrade|stamp', migrates),
  'manage.py|django-admin|django': byWord(
    CHANGES_RECORDS,
    writesDatabase,
    migratesOn('migrate|flush|loaddata|createsuperuser', migrates),
  ),
  flask: subcommands('-A -e --app --env-file', { 'db upgrade|db downgrade|db stamp': writesDatabase }),
  'flyway|liquibase|dbmate': migratesOn('migrate|clean|update|rollback|up|down|drop|reset'),
  // Their command follows the driver and the database's address.
  'goose|migrate': byWord(/^(?:up|up-by-one|up-to|down|down-to|redo|reset|goto|force|drop)$/, writesDatabase),
  atlas: migratesOn('schema apply|schema clean|migrate apply|migrate down'),
  'sqlx|diesel': migratesOn('* run|* revert|* redo|database drop|database reset|database create|database setup'),
  'rails|knex|sequelize|sequelize-cli|typeorm|artisan': byWord(
    CHANGES_RECORDS,
    writesDatabase,
    byWord(CHANGING_TASK, migrates),
  ),
  dbt: migratesOn('run|build|seed|snapshot|run-operation'),
}

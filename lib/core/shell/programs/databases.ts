import type { Call } from '../call.ts'
import { isLiteral, UNKNOWN } from '../marks.ts'
import { parseOptions } from '../options.ts'
import { byWord, type Program, type ProgramTable, subcommands, writesDatabase } from '../program.ts'

export const DATABASE_CLIENT = /^(?:psql|mariadb|sqlite3|mongosh|redis-cli|dropdb|createdb|pg_restore|mysql)$/

const READING_STATEMENT =
  /^[\s(]*(?:$|(?:select|show|explain|describe|desc|with|values|table|use|begin|commit|rollback)\b)/i
const READING_META =
  /^[ \t]*(?:\\(?:d\w*\+?|l\+?|x|z|c|q|conninfo|timing|pset)|\.(?:tables|schema|headers?|mode|indexes|databases|dump|quit))(?:[ \t][\w.*" \t-]*)?$/gm
const READING_PRAGMA = /^\s*pragma\s+(?:table_\w*info|table_list|index_\w+|foreign_key_list|integrity_check)\b/i
const CHANGING_WORD =
  /\b(?:insert|update|delete|merge|drop|alter|create|truncate|grant|into|nextval|setval|set_config|writefile|load_extension|dblink\w*|lo_\w+|pg_(?:terminate|cancel|reload|drop|create)_\w+)\b/i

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
  if (statements.every(reads)) call.exec()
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

function migratesOn(commands: string): Program {
  return subcommands('-c -n --config --schema', { [commands]: writesDatabase })
}

/** Tasks named like `db:migrate`. */
export const CHANGING_TASK =
  /^(?:db:(?:migrate|rollback|seed|drop|create|reset|setup|prepare|wipe|push|purge|truncate_all|schema:load)|doctrine:(?:migrations:(?:migrate|execute)|(?:database|schema):(?:drop|create|update)|fixtures:load)|migrate\b|seed:run|migration:(?:run|revert)|schema:(?:sync|drop))(?!:(?:status|make|list))/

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
  alembic: migratesOn('upgrade|downgrade|stamp'),
  'manage.py|django-admin|django': migratesOn('migrate|flush|loaddata|createsuperuser'),
  flask: subcommands('-A -e --app --env-file', { 'db upgrade|db downgrade|db stamp': writesDatabase }),
  'flyway|liquibase|dbmate': migratesOn('migrate|clean|update|rollback|up|down|drop|reset'),
  // Their command follows the driver and the database's address.
  'goose|migrate': byWord(/^(?:up|up-by-one|up-to|down|down-to|redo|reset|goto|force|drop)$/, writesDatabase),
  atlas: migratesOn('schema apply|schema clean|migrate apply|migrate down'),
  'sqlx|diesel': migratesOn('* run|* revert|* redo|database drop|database reset|database create|database setup'),
  'rails|knex|sequelize|sequelize-cli|typeorm|artisan': byWord(CHANGING_TASK, writesDatabase),
}

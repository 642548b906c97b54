import { clsx } from 'clsx'
import type { ReactElement } from 'react'
import { axisTop, percent } from './scale'

export type Series<Point> = {
  name: string
  /** A text colour, such as `text-accent`. */
  colour: string
  /** Null where there is nothing to measure. */
  value: (point: Point) => number | null
}

type Timed = { at: string }

type BarChartProps<Point extends Timed> = {
  title: string
  points: readonly Point[]
  label: (point: Point) => string
  /** Stacked, the first at the bottom. */
  series: Series<Point>[]
  /** Written after each number. */
  unit?: string
}

/** The room for an axis's labels. Charts that share it line up. */
export const GUTTER = 'pl-18'
const NUMBER = new Intl.NumberFormat(undefined, { maximumFractionDigits: 1 })

const write = (value: number | null, unit = ''): string => (value === null ? 'none' : `${NUMBER.format(value)}${unit}`)

const stackHeight = <Point,>(series: Series<Point>[], point: Point): number =>
  series.reduce((sum, { value }) => sum + (value(point) ?? 0), 0)

function Bars<Point extends Timed>({ title, points, label, series, unit }: BarChartProps<Point>): ReactElement {
  const top = axisTop(Math.max(...points.map((point) => stackHeight(series, point))))
  const slot = 1 / points.length
  return (
    <svg role="img" aria-label={`${title}. The table below has the numbers.`} className="h-32 w-full overflow-visible">
      {[0, 0.5, 1].map((share) => (
        <g key={share}>
          <line x2="100%" y1={percent(1 - share)} y2={percent(1 - share)} className="stroke-line" />
          <text x={-8} y={percent(1 - share)} dy="0.35em" textAnchor="end" className="fill-muted text-xs tabular-nums">
            {write(top * share, unit)}
          </text>
        </g>
      ))}
      {points.map((point, index) => (
        <g key={point.at} className="group">
          <title>
            {[label(point), ...series.map(({ name, value }) => `${name}: ${write(value(point), unit)}`)].join('\n')}
          </title>
          <rect
            x={percent(index * slot)}
            width={percent(slot)}
            height="100%"
            className="fill-hover opacity-0 group-hover:opacity-100"
          />
          {series.map(({ name, colour, value }, layer) => (
            <rect
              key={name}
              x={percent((index + 0.18) * slot)}
              y={percent(1 - stackHeight(series.slice(0, layer + 1), point) / top)}
              width={percent(0.64 * slot)}
              height={percent((value(point) ?? 0) / top)}
              rx={1.5}
              className={clsx('fill-current', colour)}
            />
          ))}
        </g>
      ))}
    </svg>
  )
}

function Numbers<Point extends Timed>({ title, points, label, series, unit }: BarChartProps<Point>): ReactElement {
  return (
    <details className="text-xs">
      <summary className="w-fit py-1 text-muted hover:text-ink touch:py-3.5">Show as a table</summary>
      <table aria-label={title} className="mt-1 w-full text-right tabular-nums">
        <thead className="text-muted">
          <tr>
            {['When', ...series.map(({ name }) => name)].map((name) => (
              <th key={name} scope="col" className="py-1 font-medium first:text-left not-first:pl-2">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {points.map((point) => (
            <tr key={point.at} className="border-t">
              <th scope="row" className="py-1 text-left font-normal">
                {label(point)}
              </th>
              {series.map(({ name, value }) => (
                <td key={name}>{write(value(point), unit)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  )
}

/** Stacked bars over time, with the same numbers as a table. Lengths are percentages, so it fits any width. */
export function BarChart<Point extends Timed>(props: BarChartProps<Point>): ReactElement {
  const { title, points, label, series } = props
  const [first, middle, last] = [0, points.length >> 1, -1].map((index) => points.at(index))
  return (
    <figure className="@container flex min-w-0 flex-col gap-1">
      <figcaption className="mb-4 flex flex-wrap items-baseline gap-x-3 gap-y-1">
        <span className="mr-auto font-medium">{title}</span>
        {series.length > 1 &&
          series.map(({ name, colour }) => (
            <span key={name} className="flex items-center gap-1.5 text-muted text-xs">
              <span aria-hidden className={clsx('size-2 rounded-xs bg-current', colour)} />
              {name}
            </span>
          ))}
      </figcaption>
      <div className={GUTTER}>
        <Bars {...props} />
        <div aria-hidden className="mt-1.5 flex justify-between gap-2 text-muted text-xs">
          <span>{first && label(first)}</span>
          <span className="@max-lg:hidden">{middle && label(middle)}</span>
          <span className="text-right">{last && label(last)}</span>
        </div>
      </div>
      <Numbers {...props} />
    </figure>
  )
}

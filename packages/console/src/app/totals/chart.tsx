import { useId, type ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, getNiceTickValues, Tooltip, XAxis, YAxis } from 'recharts';
import { Card } from '../parts/layout.tsx';
import type { Group } from './groups.ts';
import type { Measure, Series } from './measures.ts';

const COLUMNS_HEIGHT = 240;
const ROW_HEIGHT = 46;
const BAR_THICKNESS = 16;
const AXIS_HEIGHT = 30;

const shortDay = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });

interface Props {
  title: string;
  measure: Measure;
  groups: Group[];
  /** Days are columns in order. Other groups are rows, which leaves room for their names. */
  isByDay: boolean;
}

export function Chart({ title, measure, groups, isByDay }: Props): ReactNode {
  const id = useId();
  const fillOf = (index: number): string => `url(#${id}-${index})`;
  const largest = Math.max(...groups.map(({ totals }) => (totals ? measure.sizeOf(totals) : 0)));
  // The room above the largest bar is where its unknown part shows.
  const needed = (measure.isCount ? largest : largest * 1.1) || 1;
  const round = getNiceTickValues([0, needed], 6, !measure.isCount, 'snap125');
  const top = round.find((tick) => tick >= needed) ?? needed;
  const ticks = round.filter((tick) => tick <= top);
  const amounts = {
    type: 'number',
    domain: [0, top],
    ticks,
    tickFormatter: measure.tick,
    hide: largest === 0,
    axisLine: false,
    tickLine: false,
  } as const;
  const groupAt = (key: unknown): Group | undefined => groups.find((group) => group.key === key);

  return (
    <Card title={title}>
      <div className="chart" role="img" aria-label={`${title}. The table below has the same figures.`}>
        <BarChart
          responsive
          width="100%"
          height={isByDay ? COLUMNS_HEIGHT : groups.length * ROW_HEIGHT + AXIS_HEIGHT}
          data={groups}
          layout={isByDay ? 'horizontal' : 'vertical'}
          margin={{ top: 10, right: 16, left: isByDay ? 0 : 8 }}
          barCategoryGap="12%"
          accessibilityLayer={false}
        >
          <defs>
            {measure.series.map((series, index) => (
              <Pattern key={index} id={`${id}-${index}`} series={series} />
            ))}
          </defs>
          {isByDay ? (
            <>
              <CartesianGrid vertical={false} />
              <XAxis
                dataKey="key"
                minTickGap={24}
                interval="equidistantPreserveStart"
                tickFormatter={(day: string) => shortDay.format(new Date(day))}
              />
              <YAxis {...amounts} width={48} />
            </>
          ) : (
            <>
              <XAxis {...amounts} />
              <YAxis
                type="category"
                dataKey="key"
                mirror
                interval={0}
                axisLine={false}
                tickLine={false}
                tickSize={0}
                tickMargin={0}
                tick={({ x, y, index }) => (
                  <RowLabel x={Number(x)} y={Number(y)} group={groups[index]} measure={measure} />
                )}
              />
            </>
          )}
          {isByDay && (
            <Tooltip
              isAnimationActive={false}
              filterNull={false}
              content={({ label }) => <Figures group={groupAt(label)} measure={measure} />}
            />
          )}
          {measure.series.map(({ name, amountOf }, index) => (
            <Bar
              key={name}
              name={name}
              stackId="all"
              dataKey={({ totals }: Group) => (totals ? amountOf(totals, top) : null)}
              fill={fillOf(index)}
              maxBarSize={isByDay ? 48 : BAR_THICKNESS}
              isAnimationActive={false}
            />
          ))}
        </BarChart>
      </div>
      <ul className="row legend">
        {measure.series.map(({ name }, index) => (
          <li key={name} className="row">
            <svg width="14" height="14" aria-hidden>
              <rect width="14" height="14" rx="2" fill={fillOf(index)} />
            </svg>
            {name}
          </li>
        ))}
      </ul>
    </Card>
  );
}

const MARKS: Record<Series['pattern'], ReactNode> = {
  solid: <rect width="6" height="6" />,
  stripes: <path d="M0 0h3L0 3zM6 0v3L3 6H0z" />,
  lines: <rect width="6" height="2" />,
  dots: <circle cx="3" cy="3" r="0.9" />,
};

function Pattern({ id, series: { tone, pattern } }: { id: string; series: Series }): ReactNode {
  return (
    <pattern id={id} className={tone} width="6" height="6" patternUnits="userSpaceOnUse">
      <rect width="6" height="6" opacity={pattern === 'dots' ? 0.18 : 0.3} />
      {MARKS[pattern]}
    </pattern>
  );
}

interface GroupProps {
  group: Group | undefined;
  measure: Measure;
}

/** The name and the figure above a row's bar. It is HTML, which can shorten a long name to fit. */
function RowLabel({ x, y, group, measure }: GroupProps & { x: number; y: number }): ReactNode {
  if (group?.totals === undefined) return null;
  return (
    <foreignObject x={x} y={y - BAR_THICKNESS / 2 - 20} width="100%" height="20">
      <div className="row-label">
        <span title={group.key}>{group.key}</span> <small>{measure.label(group.totals)}</small>
      </div>
    </foreignObject>
  );
}

function Figures({ group, measure }: GroupProps): ReactNode {
  return (
    <div className="card tooltip">
      <strong>{group?.key}</strong> {group?.totals ? measure.describe(group.totals) : 'No runs'}
    </div>
  );
}

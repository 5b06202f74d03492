import { FareroError, quote } from '@farero/base';

export interface TraceTarget {
  protocol: 'http/protobuf' | 'http/json';
  /** Absent for the exporter's own default. */
  url?: string;
  /** The share of runs that are traced. Absent for all of them. */
  ratio?: number;
}

/** Where the standard variables ask for traces to go, if they do. It loads no OpenTelemetry code. */
export function traceTarget(env: NodeJS.ProcessEnv): TraceTarget | undefined {
  // By the specification, an empty variable is an unset one.
  const read = (name: string): string | undefined => (env[name]?.trim() ? env[name].trim() : undefined);
  const nameOf = (setting: string): string =>
    `OTEL_EXPORTER_OTLP_${read(`OTEL_EXPORTER_OTLP_TRACES_${setting}`) ? 'TRACES_' : ''}${setting}`;

  const exporters = read('OTEL_TRACES_EXPORTER')?.toLowerCase();
  const [endpointName, protocolName] = [nameOf('ENDPOINT'), nameOf('PROTOCOL')];
  const [endpoint, protocol = 'http/protobuf'] = [read(endpointName), read(protocolName)];
  if (read('OTEL_SDK_DISABLED')?.toLowerCase() === 'true' || exporters === 'none') return undefined;
  if (exporters === undefined && endpoint === undefined) return undefined;

  if (exporters !== undefined && !exporters.split(',').some((name) => name.trim() === 'otlp')) {
    throw badSetting(`OTEL_TRACES_EXPORTER is ${quote(exporters)}.`, 'Set it to otlp or none.');
  }
  if (protocol !== 'http/protobuf' && protocol !== 'http/json') {
    throw badSetting(`${protocolName} is ${quote(protocol)}.`, 'Set it to http/protobuf or http/json.');
  }
  const ratio = sampledRatio(read('OTEL_TRACES_SAMPLER'), read('OTEL_TRACES_SAMPLER_ARG'));
  if (ratio === 0) return undefined;
  if (endpoint === undefined) return { protocol, ratio };
  // The exporter would send to its default instead. The value is not shown, since it may hold a password.
  if (!/^https?:\/\//i.test(endpoint) || !URL.canParse(endpoint)) {
    throw badSetting(`${endpointName} is not a URL.`, 'Start it with http:// or https://.');
  }
  const isWhole = endpointName.includes('TRACES');
  return { protocol, ratio, url: isWhole ? endpoint : `${endpoint.replace(/\/$/, '')}/v1/traces` };
}

/** A run is the root of its trace, so a parent-based sampler decides as its root sampler does. */
function sampledRatio(sampler = 'always_on', argument = '1'): number | undefined {
  const root = sampler.toLowerCase().replace(/^parentbased_/, '');
  if (root === 'always_on') return undefined;
  if (root === 'always_off') return 0;
  if (root !== 'traceidratio') {
    const hint = 'Set it to always_on, always_off or traceidratio, with or without parentbased_ in front.';
    throw badSetting(`OTEL_TRACES_SAMPLER is ${quote(sampler)}.`, hint);
  }
  const ratio = Number(argument);
  if (ratio >= 0 && ratio <= 1) return ratio;
  throw badSetting(`OTEL_TRACES_SAMPLER_ARG is ${quote(argument)}.`, 'Set it to a number from 0 to 1.');
}

function badSetting(message: string, hint: string): FareroError {
  return new FareroError('refused', 'bad-trace-setting', message, { hint });
}

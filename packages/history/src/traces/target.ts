import { FareroError, quote } from '@farero/base';

export interface TraceTarget {
  protocol: 'http/protobuf' | 'http/json';
  /** Absent for the exporter's own default. */
  url?: string;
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
  if (endpoint === undefined) return { protocol };
  // The exporter would send to its default instead. The value is not shown, since it may hold a password.
  if (!/^https?:\/\//i.test(endpoint) || !URL.canParse(endpoint)) {
    throw badSetting(`${endpointName} is not a URL.`, 'Start it with http:// or https://.');
  }
  const isWhole = endpointName.includes('TRACES');
  return { protocol, url: isWhole ? endpoint : `${endpoint.replace(/\/$/, '')}/v1/traces` };
}

function badSetting(message: string, hint: string): FareroError {
  return new FareroError('refused', 'bad-trace-setting', message, { hint });
}

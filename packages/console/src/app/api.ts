import type { ErrorCode } from '@farero/base';
import {
  hashKey,
  useMutation,
  useQuery,
  useQueryClient,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import type * as z from 'zod';
import type { Procedures } from '../server/procedures.ts';

type Name = keyof Procedures;
export type Input<N extends Name> = z.infer<Procedures[N]['input']>;
export type Output<N extends Name> = Awaited<ReturnType<Procedures[N]['call']>>;

/** Terminals, other tabs and the runs themselves change the store, so whatever is shown is read again this often. */
const POLL_MS = 2000;

/** Options for a read that is too slow to poll. It is repeated after an action, which does not wait for it. */
export const SLOW = { refetchInterval: false, refetchOnWindowFocus: false, meta: { isSlow: true } } as const;

export class ApiError extends Error {
  readonly code: ErrorCode | undefined;
  readonly hint: string | undefined;
  /** The files that it is about, a line for each. */
  readonly files: string[] | undefined;

  constructor({ message, code, hint, files }: { message: string } & Partial<ApiError>) {
    super(message);
    this.code = code;
    this.hint = hint;
    this.files = files;
  }
}

export class StoppedError extends ApiError {
  constructor() {
    super({
      message: 'The console has stopped, so this page may be out of date.',
      hint: 'Runs are not affected. Start farero ui again, and open the new address.',
    });
  }
}

/** Calls a procedure of the server. The URL is relative, so it keeps the token that is in the page's path. */
export async function call<N extends Name>(
  name: N,
  input: Input<N>,
  signal?: AbortSignal,
): Promise<Output<N>> {
  const response = await fetch(`api/${name}`, { method: 'POST', body: JSON.stringify(input), signal }).catch(
    () => undefined,
  );
  if (response === undefined || response.status === 401) throw new StoppedError();
  const { result, error } = (await response.json()) as { result: Output<N>; error?: ApiError };
  if (error) throw new ApiError(error);
  return result;
}

export function useRead<N extends Name>(
  name: N,
  input: Input<N>,
  options?: Partial<UseQueryOptions<Output<N>>>,
): UseQueryResult<Output<N>> {
  // The signal cancels abandoned reads, which would otherwise use up the browser's six connections.
  return useQuery({
    queryKey: [name, input],
    queryFn: ({ signal }) => call(name, input, signal),
    refetchInterval: POLL_MS,
    ...options,
  });
}

export interface Action<N extends Name> {
  /** `onDone` is called if it succeeds, once the page shows its effect. */
  run(input: Input<N>, onDone?: (result: Output<N>) => void): void;
  /** Forgets the last input, result and error. */
  reset(): void;
  isPending: boolean;
  result: Output<N> | undefined;
  error: Error | null;
}

/**
 * The one way to change something. An action is not sent again while it is pending, and it stays pending until the
 * page has read the store again, so its result never stands beside older data.
 * `onSuccess` is called even if the person has left the page by then.
 */
export function useAction<N extends Name>(name: N, onSuccess?: (result: Output<N>) => void): Action<N> {
  const client = useQueryClient();
  const { mutate, reset, isPending, data, error } = useMutation({
    mutationKey: [name],
    mutationFn: (input: Input<N>) => call(name, input),
    onSuccess,
    // A refusal often means that the page was out of date.
    onSettled: () => {
      void client.invalidateQueries({ predicate: ({ meta }) => meta?.isSlow === true });
      return client.invalidateQueries({ predicate: ({ meta }) => meta?.isSlow !== true });
    },
  });
  const isOnItsWay = (input: Input<N>): boolean =>
    client.isMutating({
      mutationKey: [name],
      predicate: ({ state }) => hashKey([state.variables]) === hashKey([input]),
    }) > 0;
  return {
    run: (input, onDone) => {
      if (!isPending && !isOnItsWay(input)) mutate(input, { onSuccess: (result) => onDone?.(result) });
    },
    reset,
    isPending,
    result: data,
    error,
  };
}

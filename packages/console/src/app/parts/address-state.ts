import { useLocation, useSearchParams } from 'react-router';

type Values = Record<string, string | undefined>;

/** `typedIn` names the text box that a change comes from. */
type Update = (change: Values, typedIn?: string) => void;

/** State that lives in the address. Each change is a step for Back, and so is all that is typed in one box in a row. */
export function useAddressState(): [Values, Update] {
  const [params, setParams] = useSearchParams();
  const lastTypedIn: unknown = useLocation().state;
  const values = Object.fromEntries(params);
  const update: Update = (change, typedIn) => {
    const kept = Object.entries({ ...values, ...change }).filter(([, value]) => value) as [string, string][];
    setParams(kept, { replace: typedIn !== undefined && typedIn === lastTypedIn, state: typedIn });
  };
  return [values, update];
}

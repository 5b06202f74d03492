/// <reference lib="dom" />
import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { HashRouter, Navigate, Route, Routes } from 'react-router';
import { ComparePage } from './compare/compare-page.tsx';
import { ignoreStrayClicks } from './ignore-stray-clicks.ts';
import { keepFocus } from './keep-focus.ts';
import { PackagesPage } from './packages/packages-page.tsx';
import { RolesPage } from './roles/roles-page.tsx';
import { RunsPage } from './run-list/runs-page.tsx';
import { RunPage } from './runs/run-page.tsx';
import { Shell } from './shell.tsx';
import { TemplatesPage } from './templates/templates-page.tsx';
import { TotalsPage } from './totals/totals-page.tsx';

// The server is on loopback, so it works offline, and a retry would get the same error.
const local = { retry: false, networkMode: 'always' } as const;
const client = new QueryClient({ defaultOptions: { queries: local, mutations: { ...local, gcTime: 0 } } });

const root = document.getElementById('root') ?? document.body;
keepFocus(root);
ignoreStrayClicks(root);
createRoot(root).render(
  <QueryClientProvider client={client}>
    <HashRouter useTransitions={false}>
      <Routes>
        <Route element={<Shell />}>
          <Route path="runs" element={<RunsPage />} />
          <Route path="runs/:run" element={<RunPage />} />
          <Route path="runs/:before/against/:after" element={<ComparePage />} />
          <Route path="totals" element={<TotalsPage />} />
          <Route path="templates/*" element={<TemplatesPage />} />
          <Route path="roles/*" element={<RolesPage />} />
          <Route path="packages/*" element={<PackagesPage />} />
          <Route path="*" element={<Navigate to="/runs" replace />} />
        </Route>
      </Routes>
    </HashRouter>
  </QueryClientProvider>,
);

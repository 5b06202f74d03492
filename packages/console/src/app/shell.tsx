import { Activity, ChartColumn, Moon, Package, Sun, Users, Workflow } from 'lucide-react';
import { useLayoutEffect, useRef, useState, useSyncExternalStore, type ReactNode } from 'react';
import { NavigationType, NavLink, Outlet, useLocation, useNavigationType } from 'react-router';
import { useRead } from './api.ts';
import { Failure } from './parts/states.tsx';

const PAGES = [
  ['runs', 'Runs', Activity],
  ['totals', 'Totals', ChartColumn],
  ['templates', 'Templates', Workflow],
  ['roles', 'Roles', Users],
  ['packages', 'Packages', Package],
] as const;

const SYSTEM_DARK = matchMedia('(prefers-color-scheme: dark)');

export function Shell(): ReactNode {
  const { data: about, error } = useRead('about', {});
  const main = useRef<HTMLElement>(null);
  const [{ pathname }, how] = [useLocation(), useNavigationType()];
  // After a link, reset the scroll and the focus as a page load would. On Back, the browser restores them.
  useLayoutEffect(() => {
    if (how !== NavigationType.Push) return;
    scrollTo(0, 0);
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true });
  }, [pathname]);
  return (
    <div className="shell">
      <button className="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <aside>
        <div className="brand">
          <img src="console.svg" alt="" /> farero
        </div>
        <nav aria-label="Pages">
          {PAGES.map(([path, title, Icon]) => (
            <NavLink key={path} to={path}>
              <Icon /> {title}
            </NavLink>
          ))}
        </nav>
        <ThemeSwitch />
        <footer>
          Version {about?.version}, working in <code>{about?.cwd}</code>
        </footer>
      </aside>
      <main ref={main} tabIndex={-1}>
        <Failure error={error} />
        <Outlet />
      </main>
    </div>
  );
}

/** The page follows the system until a theme is chosen. */
function ThemeSwitch(): ReactNode {
  const [chosen, choose] = useState(localStorage.getItem('theme'));
  useLayoutEffect(() => {
    if (chosen === null) return;
    document.documentElement.style.colorScheme = chosen;
    localStorage.setItem('theme', chosen);
  }, [chosen]);
  const prefersDark = useSyncExternalStore(watchSystemTheme, () => SYSTEM_DARK.matches);
  const isDark = chosen === null ? prefersDark : chosen === 'dark';
  return (
    <button className="theme" onClick={() => choose(isDark ? 'light' : 'dark')}>
      {isDark ? <Sun /> : <Moon />} <span>{isDark ? 'Light' : 'Dark'} theme</span>
    </button>
  );
}

function watchSystemTheme(onChange: () => void): () => void {
  SYSTEM_DARK.addEventListener('change', onChange);
  return () => SYSTEM_DARK.removeEventListener('change', onChange);
}

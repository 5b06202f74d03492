import { timingSafeEqual } from 'hono/utils/buffer';
import type { MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';

export interface Access {
  port: number;
  token: string;
}

const [NONE, SELF] = [["'none'"], ["'self'"]];

export const strictHeaders = secureHeaders({
  strictTransportSecurity: false,
  xFrameOptions: 'DENY',
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
  },
});

/** The token is the first part of every path. A cookie would go to every other server on this machine too. */
export function guard({ port, token }: Access): MiddlewareHandler {
  // A request with any other host name comes from DNS rebinding.
  const hosts = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${port}`).host);
  return async (context, next) => {
    const { host = '', origin } = context.req.header();
    if (!hosts.includes(host) || (origin !== undefined && origin !== `http://${host}`)) {
      return context.text('The console answers only its own page.', 403);
    }
    if (!(await timingSafeEqual(context.req.path.split('/')[1] ?? '', token))) {
      return context.text('Open the address that farero ui printed. It is new each time.', 401);
    }
    await next();
    // The header is set after `next`, or a handler's own Response would lack it.
    context.header('Cache-Control', 'no-store');
    return context.res;
  };
}

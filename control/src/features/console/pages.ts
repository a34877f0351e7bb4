import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { getMimeType } from "hono/utils/mime";
import files from "#console-files";

const strictHeaders = secureHeaders({
  strictTransportSecurity: false,
  xFrameOptions: "DENY",
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'"],
    connectSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
    requireTrustedTypesFor: ["'script'"],
  },
});

/** The console's files, which need no key. They are in the bundle because `[assets]` breaks the local cron URL. */
export const consolePages = new Hono();

for (const [name, text] of Object.entries(files)) {
  const isPage = name === "index.html";
  consolePages.get(isPage ? "/" : `/${name}`, strictHeaders, (context) =>
    context.body(text, 200, {
      "Content-Type": getMimeType(name) ?? "text/plain",
      // Every other name holds a hash of its content.
      "Cache-Control": isPage ? "no-cache" : "public, max-age=31536000, immutable",
    }),
  );
}

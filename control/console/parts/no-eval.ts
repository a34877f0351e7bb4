// zod would try to compile its parsers, which the Content-Security-Policy forbids. This must run before any schema is made.
import * as z from "zod";

z.config({ jitless: true });

import { execute } from "../src/call";
import { CacheInterceptor } from "../src/cache";

export function checksTheCache(): boolean {
  return execute([new CacheInterceptor()]) === "test body";
}

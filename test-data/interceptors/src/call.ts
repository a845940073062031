import { Chain } from "./chain";
import { Interceptor } from "./interceptor";

export function execute(interceptors: Interceptor[]): string {
  const chain = new Chain(interceptors);
  return chain.proceed();
}

import { Chain } from "./chain";
import { Interceptor } from "./interceptor";

export class CacheInterceptor implements Interceptor {
  intercept(chain: Chain): string {
    return "cache body " + chain.proceed();
  }
}

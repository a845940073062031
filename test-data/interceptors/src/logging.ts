import { Chain } from "./chain";
import { Interceptor } from "./interceptor";

export class LoggingInterceptor implements Interceptor {
  intercept(chain: Chain): string {
    return "logging body " + chain.proceed();
  }
}

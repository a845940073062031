import { Chain } from "./chain";
import { Interceptor } from "./interceptor";

export class RetryInterceptor implements Interceptor {
  intercept(chain: Chain): string {
    return "retry body " + chain.proceed();
  }
}

import { Chain } from "./chain";
import { Interceptor } from "./interceptor";

export class AuthInterceptor implements Interceptor {
  intercept(chain: Chain): string {
    return "auth body " + chain.proceed();
  }

  renewToken(): string {
    return "renew body";
  }
}

import { Chain } from "./chain";

export interface Interceptor {
  intercept(chain: Chain): string;
}

import { Interceptor } from "./interceptor";

export class Chain {
  private index = 0;

  constructor(private interceptors: Interceptor[]) {}

  proceed(): string {
    const next: Interceptor = this.interceptors[this.index++];
    return next.intercept(this);
  }
}

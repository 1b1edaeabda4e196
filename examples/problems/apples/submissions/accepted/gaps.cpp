#include <cstdio>
#include <cstdlib>

int main() {
    int n;
    long long before[1001] = {}, trips = 0;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) {
        scanf("%lld", &before[i]);
        before[i] += before[i - 1];
    }
    for (int i = 1; i <= n; i++) trips += llabs(before[i] - before[n] / n * i);
    if (before[n] % n) puts("impossible");
    else printf("%lld\n", trips);
}

/* A program with no markers, for the tutorial: it spreads long keys over a table. */
#include <stdio.h>

enum { SLOTS = 1024, KEY_SIZE = 64, HASHED = 8 };

unsigned hash(const char *key)
{
    unsigned sum = 0;
    for (int i = 0; i < HASHED; i++)
        sum = sum * 31 + (unsigned char)key[i];
    return sum;
}

int main(void)
{
    static int table[SLOTS];
    char key[KEY_SIZE] = "a key";
    for (int i = 0; i < 20000; i++) {
        key[i % HASHED] = (char)i;
        table[hash(key) % SLOTS]++;
    }
    printf("%d keys in the first slot\n", table[0]);
    return 0;
}

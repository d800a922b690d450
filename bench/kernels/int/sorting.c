/* Quicksort, merge sort and radix sort of random numbers: branches that cannot be predicted. */
#include "../kernel.h"

enum { COUNT = 1 << 15 };

static uint32_t spare[COUNT];

static void quicksort(uint32_t *keys, int count) {
    while (count > 12) {
        uint32_t pivot = keys[count / 2];
        int low = 0, high = count - 1;
        while (low <= high) {
            while (keys[low] < pivot)
                low++;
            while (keys[high] > pivot)
                high--;
            if (low <= high) {
                uint32_t key = keys[low];
                keys[low++] = keys[high];
                keys[high--] = key;
            }
        }
        quicksort(keys, high + 1);
        keys += low;
        count -= low;
    }
    for (int i = 1; i < count; i++) {
        uint32_t key = keys[i];
        int hole = i;
        for (; hole > 0 && keys[hole - 1] > key; hole--)
            keys[hole] = keys[hole - 1];
        keys[hole] = key;
    }
}

static void merge_sort(uint32_t *keys, int count) {
    if (count < 2)
        return;
    int half = count / 2;
    merge_sort(keys, half);
    merge_sort(keys + half, count - half);
    memcpy(spare, keys, half * sizeof *keys);
    for (int left = 0, right = half, out = 0; left < half; out++)
        keys[out] = right == count || spare[left] <= keys[right] ? spare[left++] : keys[right++];
}

static void radix_sort(uint32_t *keys, int count) {
    for (int shift = 0; shift < 32; shift += 8) {
        int starts[257] = {0};
        for (int i = 0; i < count; i++)
            starts[(keys[i] >> shift & 255) + 1]++;
        for (int digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (int i = 0; i < count; i++)
            spare[starts[keys[i] >> shift & 255]++] = keys[i];
        memcpy(keys, spare, count * sizeof *keys);
    }
}

int main(int argc, char **argv) {
    static void (*const sorts[])(uint32_t *, int) = {quicksort, merge_sort, radix_sort};
    static uint32_t keys[COUNT];
    uint32_t checksum = 0;
    for (int round = scaled(argc, argv, 240); round > 0; round--) {
        for (int i = 0; i < COUNT; i++)
            keys[i] = next_random();
        sorts[round % 3](keys, COUNT);
        for (int i = 0; i < COUNT; i += 16)
            checksum = mix(checksum, keys[i]);
    }
    return report(checksum);
}

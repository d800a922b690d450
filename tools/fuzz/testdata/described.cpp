// A small program without a library, which has some of all that DWARF says of code and variables.
namespace grid {
enum Side { left, right };
struct Base {
    int id;
};
template <class T> struct Cell : Base {
    T values[2][3];
    Cell *next;
    Side side;
    union {
        float real;
        unsigned bits;
    };
    T at(int i) const volatile {
        return values[0][i];
    }
};
typedef Cell<short> Short;
Short first;
} // namespace grid

__attribute__((noipa)) int use(volatile void *memory) {
    return *(volatile char *)memory;
}

__attribute__((noipa)) int descend(volatile grid::Short *cell, int depth) {
    long varying[depth + 1];
    char text[16];
    for (int i = 0; i < depth; i++)
        varying[i] = cell->at(i) + descend(cell, depth - 1);
    return use(varying) + use(text);
}

int main() {
    return descend(&grid::first, 2) + 1;
}

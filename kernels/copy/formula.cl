#define WORD_FORMULA(word) (word)

output_element formula(const element *a, const element *b, uint8 constants) {
    return a[0];
}

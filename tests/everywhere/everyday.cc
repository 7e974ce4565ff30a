// Regions that lean on the runtimes, whose vector and bit instructions Valgrind's releases
// translate differently.
#include <valgrind/benchgrind.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <map>
#include <regex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

template <typename Work> static void region(const char *name, Work work)
{
    BENCHGRIND_START(name);
    auto result = work();
    BENCHGRIND_ESCAPE(result);
    BENCHGRIND_STOP();
}

static void use_text(const std::vector<unsigned> &numbers)
{
    std::string text;
    region("format", [&] {
        char word[64];
        for (unsigned number : numbers)
            text.append(word, std::snprintf(word, sizeof word, "%u=%g ", number, number / 7.0));
        return text.size();
    });
    region("strings", [&] {
        size_t sum = 0;
        for (size_t i = 0; i < 200; i++)
            sum += std::strlen(&text[i]) + std::strcspn(&text[i], "e+") +
                   (std::strstr(&text[i], "12345") != nullptr) +
                   (std::strrchr(&text[i], '=') > &text[9]);
        return sum;
    });
    region("regex", [&] {
        return std::regex_replace(text.substr(0, 500), std::regex("[0-4]+="), "").size();
    });
}

static void use_numbers(std::vector<unsigned> &numbers)
{
    region("maths", [&] {
        double sum = 0;
        for (unsigned number : numbers)
            sum += std::sin(number) * std::log(number + 1.0) + std::pow(number, 0.3);
        return sum;
    });
    region("bits", [&] {
        int sum = 0;
        for (unsigned number : numbers)
            sum += __builtin_clz(number | 1) + __builtin_ctz(number | 256) +
                   __builtin_popcount(number);
        return sum;
    });
    region("map", [&] {
        std::map<unsigned, int> counts;
        for (unsigned number : numbers)
            counts[number % 500]++;
        return counts.size();
    });
    region("sort", [&] {
        std::sort(numbers.begin(), numbers.end());
        return numbers[0];
    });
}

static void use_control()
{
    region("exception", [] {
        try {
            return std::stoi("not a number");
        } catch (const std::invalid_argument &) {
            return 0;
        }
    });
    region("threads", [] {
        std::atomic<int> count{0};
        auto add = [&] {
            for (int i = 0; i < 1000; i++)
                count++;
        };
        std::thread first(add), second(add);
        first.join();
        second.join();
        return count.load();
    });
}

int main()
{
    std::vector<unsigned> numbers(2000);
    for (size_t i = 0; i < numbers.size(); i++)
        numbers[i] = i * 2654435761U;
    use_text(numbers);
    use_numbers(numbers);
    use_control();
}
